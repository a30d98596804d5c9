package dev.weft;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/**
 * The plug-ins that {@link Settings#PROVIDER_PATH} names. Each jar that declares providers has a class loader of its
 * own, so that none can shadow another's classes. The other jars of its folder are its libraries.
 */
final class ProviderPath {
    private static final String SERVICES = "META-INF/services/" + Provider.class.getName();

    /** A plug-in is loaded once, since a native library can belong to only one loader. */
    private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private final Map<Path, List<Candidate>> candidatesByJar = new LinkedHashMap<>();
    private final List<Rejection> rejections = new ArrayList<>();

    ProviderPath(List<Path> entries) {
        for (Path entry : entries) {
            try {
                addAll(jarsOf(entry));
            } catch (IOException e) {
                reject(entry, "it cannot be read: " + e, "mend " + Settings.PROVIDER_PATH);
            }
        }
    }

    static List<Path> parse(String text) {
        return Stream.of(text.split("[," + File.pathSeparator + "]"))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .map(Path::of)
                .toList();
    }

    /** In the order of the path, and within a folder by name. */
    List<Candidate> candidates() {
        return candidatesByJar.values().stream().flatMap(List::stream).toList();
    }

    /** The entries and jars that yield no provider. */
    List<Rejection> rejections() {
        return rejections;
    }

    private static List<Path> jarsOf(Path entry) throws IOException {
        Path real = entry.toRealPath();
        if (!Files.isDirectory(real)) {
            return List.of(real);
        }
        try (Stream<Path> files = Files.list(real)) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    private void addAll(List<Path> jars) {
        Map<Path, List<String>> classesByPlugin = new LinkedHashMap<>();
        List<Path> libraries = new ArrayList<>();
        for (Path jar : jars) {
            try {
                List<String> classNames = declaredClasses(jar);
                if (classNames.isEmpty()) {
                    libraries.add(jar);
                    reject(jar, "it declares no provider, and serves as a library", "a plug-in needs " + SERVICES);
                } else {
                    classesByPlugin.put(jar, classNames);
                }
            } catch (IOException e) {
                reject(jar, "it is not a readable jar: " + e, "replace or remove it");
            }
        }
        classesByPlugin.forEach((jar, classNames) -> candidatesByJar.putIfAbsent(
                jar,
                classNames.stream().map(name -> candidate(name, jar, libraries)).toList()));
    }

    // ServiceLoader would add the parent's providers, and load each class on this thread.
    private static List<String> declaredClasses(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile(), /* verify= */ false)) {
            ZipEntry services = file.getEntry(SERVICES);
            return services == null
                    ? List.of()
                    : new String(file.getInputStream(services).readAllBytes(), StandardCharsets.UTF_8)
                            .lines()
                            .map(line -> line.replaceFirst("#.*", "").strip())
                            .filter(name -> !name.isEmpty())
                            .distinct()
                            .toList();
        }
    }

    private static Candidate candidate(String className, Path jar, List<Path> libraries) {
        List<Path> classPath = Stream.concat(Stream.of(jar), libraries.stream()).toList();
        return new Candidate(className, jar.toString(), List.of(className, jar), () -> {
            ClassLoader loader = loaderOf(classPath);
            Thread.currentThread().setContextClassLoader(loader);
            try {
                return Class.forName(className, true, loader)
                        .asSubclass(Provider.class)
                        .getConstructor()
                        .newInstance();
            } catch (InvocationTargetException e) {
                throw new FabricException("its constructor threw", e.getTargetException());
            }
        });
    }

    private static ClassLoader loaderOf(List<Path> classPath) throws IOException {
        URL[] urls = new URL[classPath.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = classPath.get(i).toUri().toURL();
        }
        return LOADERS.computeIfAbsent(classPath, key -> new URLClassLoader(urls, Provider.class.getClassLoader()));
    }

    private void reject(Path file, String reason, String remedy) {
        rejections.add(new Rejection(file.toString(), null, reason, remedy));
    }
}
