package fixpick;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.security.cert.Certificate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loads the project's classes afresh for one run, so that no static state is left from another patch. */
final class ProjectLoader extends URLClassLoader {
    private static final String GUARD = "fixpick/Guard";
    /** Caches the unpatched classes with their loop guards, by URL. They are the same for every run. */
    private static final Map<String, byte[]> GUARDED = new ConcurrentHashMap<>();
    private final Map<String, byte[]> patched;
    private volatile boolean hasLoadedPatchedClass;

    /**
     * Classes outside {@code project} come from the parent loader, so they stay loaded and JIT-compiled between runs.
     */
    ProjectLoader(URL[] project, Map<String, byte[]> patched) {
        super(project, ClassLoader.getSystemClassLoader());
        this.patched = patched;
    }

    /** Whether the tests got the patched classes, and no unpatched ones of the same names. */
    boolean hasPatchTakenEffect() {
        return hasLoadedPatchedClass && !OtherLoaders.haveDefinedAny(patched.keySet());
    }

    static byte[] bytesOf(URL file) throws IOException {
        try (InputStream input = file.openStream()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[8192];
            for (int length = input.read(buffer); length >= 0; length = input.read(buffer)) {
                bytes.write(buffer, 0, length);
            }
            return bytes.toByteArray();
        }
    }

    /** The project's class wins over a library's of the same name, as it does on the build's class path. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            URL file = isOfTheJdk(name) ? null : findResource(name.replace('.', '/') + ".class");
            return file == null && !patched.containsKey(name) ? getParent().loadClass(name) : define(name, file);
        }
    }

    /**
     * Whether the JDK provides this class. Old libraries bring copies of the JDK's XML classes, and the JDK's own must
     * win.
     */
    private boolean isOfTheJdk(String name) {
        boolean mayBe = name.startsWith("javax.") || name.startsWith("org.w3c.") || name.startsWith("org.xml.");
        return name.startsWith("java.") || mayBe && getParent().getParent().getResource(name.replace('.', '/') + ".class") != null;
    }

    @Override
    public URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : super.getResource(name);
    }

    private Class<?> define(String name, URL file) throws ClassNotFoundException {
        if (patched.containsKey(name)) {
            hasLoadedPatchedClass = true;
        }
        try {
            byte[] bytes = patched.containsKey(name) ? Guard.woven(patched.get(name), GUARD) : GUARDED.get(file.toString());
            if (bytes == null) {
                bytes = Guard.woven(bytesOf(file), GUARD);
                GUARDED.put(file.toString(), bytes);
            }
            definePackageOf(name);
            return defineClass(name, bytes, 0, bytes.length, new CodeSource(entryOf(file), (Certificate[]) null));
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    /**
     * Defines the class's package. JDK 8 leaves this to the loader, and {@code Class.getPackage} is null without it.
     */
    // getPackage is deprecated, but its successor, getDefinedPackage, is not in JDK 8.
    @SuppressWarnings("deprecation")
    private synchronized void definePackageOf(String className) {
        String name = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        if (!name.isEmpty() && getPackage(name) == null) {
            definePackage(name, null, null, null, null, null, null, null);
        }
    }

    /**
     * The class path entry that holds {@code file}. A class that is only in memory gets the first entry, since a code
     * source must have a location.
     */
    private URL entryOf(URL file) {
        for (URL entry : getURLs()) {
            if (file != null && file.toString().contains(entry.toString())) {
                return entry;
            }
        }
        return getURLs()[0];
    }
}
