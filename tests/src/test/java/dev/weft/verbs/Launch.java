package dev.weft.verbs;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the named test classes or methods, for {@code tests/vm/junit}. It fails if a test fails or is skipped, or none
 * runs. The classes that need RDMA devices end in {@code IT}, which keeps Maven from running them.
 */
final class Launch implements TestExecutionListener {
    private static final long SLOW_MS = 3000;

    private long startedNs;
    private int passed;
    private int failed;

    private Launch() {}

    public static void main(String[] names) {
        long startNs = System.nanoTime();
        Launch results = new Launch();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(Arrays.stream(names)
                                        .map(name -> DiscoverySelectors.selectClass(classOf(name)))
                                        .toList())
                                .filters(Arrays.stream(names)
                                        .filter(name -> name.contains("#"))
                                        .map(Launch::methodsOf)
                                        .toArray(PostDiscoveryFilter[]::new))
                                .build(),
                        results);
        System.out.printf(
                "%s: %d passed, %d failed, in %d s%n",
                String.join(" ", names), results.passed, results.failed, (System.nanoTime() - startNs) / 1_000_000_000);

        System.exit(results.failed == 0 && results.passed > 0 ? 0 : 1);
    }

    private static String classOf(String name) {
        String owner = name.split("#", 2)[0];
        return owner.contains(".") ? owner : Launch.class.getPackageName() + "." + owner;
    }

    /** Keeps those of the class's methods, nested ones too, whose names start with the pattern. */
    private static PostDiscoveryFilter methodsOf(String name) {
        Pattern wanted = Pattern.compile(name.split("#", 2)[1]);
        return test -> FilterResult.includedIf(!test.getUniqueId().toString().contains("[class:" + classOf(name) + "]")
                || !(test.getSource().orElse(null) instanceof MethodSource method)
                || wanted.matcher(method.getMethodName()).lookingAt());
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        startedNs = System.nanoTime();
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        failed++;
        System.out.println("SKIPPED " + test.getDisplayName() + ": " + reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        long elapsedMs = (System.nanoTime() - startedNs) / 1_000_000;
        if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            failed++;
            System.out.println("FAILED " + test.getDisplayName());
            result.getThrowable().ifPresent(Launch::print);
        } else if (test.isTest()) {
            passed++;
            if (elapsedMs >= SLOW_MS) {
                System.out.println("  " + elapsedMs + " ms: " + test.getDisplayName());
            }
        }
    }

    private static void print(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            System.out.println("  " + cause);
            Arrays.stream(cause.getStackTrace())
                    .filter(frame -> frame.getClassName().startsWith("dev.weft."))
                    .limit(12)
                    .forEach(frame -> System.out.println("      at " + frame));
        }
    }
}
