package org.example;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Runs {@link Exchange} as an application server would. The arguments are the class path of the application's loader,
 * that of a child of it which becomes the thread's loader (empty to leave the thread's as it is), and Exchange's own.
 */
public final class Container {
    private Container() {}

    public static void main(String[] arguments) throws Exception {
        ClassLoader application = loader(arguments[0], ClassLoader.getPlatformClassLoader());
        if (!arguments[1].isEmpty()) {
            Thread.currentThread().setContextClassLoader(loader(arguments[1], application));
        }
        application
                .loadClass("org.example.Exchange")
                .getMethod("main", String[].class)
                .invoke(null, (Object) Arrays.copyOfRange(arguments, 2, arguments.length));
    }

    private static ClassLoader loader(String classPath, ClassLoader parent) throws MalformedURLException {
        List<URL> urls = new ArrayList<>();
        for (String jar : classPath.split(File.pathSeparator)) {
            urls.add(Path.of(jar).toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), parent);
    }
}
