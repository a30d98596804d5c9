package dev.weft.tests;

import static java.util.Objects.requireNonNull;

import dev.weft.Info;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A static method with a {@link Rule}. It takes a {@link Rig}, and then two {@link Side}s if it wants a plain pair. */
@Needs
record Case(Method method) {
    static Stream<Case> allOf(Class<?> topic) {
        return Stream.of(topic.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Rule.class))
                .map(Case::new)
                .sorted(Comparator.comparing(Case::toString));
    }

    Needs needs() {
        return allNeeds().findFirst().orElseThrow();
    }

    boolean appliesTo(Info info, boolean raw) {
        return needs().on().covers(info.offer().type(), raw)
                && needs().when().covers(info.hints())
                && allNeeds().allMatch(needs -> info.offer().capabilities().containsAll(List.of(needs.value())));
    }

    private Stream<Needs> allNeeds() {
        return Stream.of(method, method.getDeclaringClass(), Case.class)
                .flatMap(element -> Stream.ofNullable(element.getAnnotation(Needs.class)));
    }

    void run(Rig rig) throws Throwable {
        try {
            if (method.getParameterCount() == 1) {
                method.invoke(null, rig);
            } else {
                Rig.Pair pair = rig.pair();
                method.invoke(null, rig, pair.a(), pair.b());
            }
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }

    @Override
    public String toString() {
        return String.join(" ", requireNonNull(method.getAnnotation(Rule.class)).value()) + " " + method.getName();
    }
}
