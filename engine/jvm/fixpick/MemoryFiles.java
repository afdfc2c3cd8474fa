package fixpick;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.SourceVersion;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/**
 * Keeps javac's output in memory. It also caches each package's files, which javac would list again for every patch.
 */
final class MemoryFiles extends ForwardingJavaFileManager<JavaFileManager> {
    /** Whether listings can be cached. In JDK 8, a listed jar entry returns the same exhausted stream every time. */
    private static final boolean CAN_READ_A_FILE_AGAIN = SourceVersion.latest().compareTo(SourceVersion.RELEASE_8) > 0;
    private final Map<List<Object>, List<JavaFileObject>> listings = new HashMap<>();
    private final Map<JavaFileObject, String> names = new IdentityHashMap<>();
    private Map<String, byte[]> written = new TreeMap<>();

    MemoryFiles(JavaFileManager disk) {
        super(disk);
    }

    /** The classes that were written since the last call, by their names. */
    Map<String, byte[]> takeClasses() {
        Map<String, byte[]> classes = written;
        written = new TreeMap<>();
        return classes;
    }

    @Override
    public Iterable<JavaFileObject> list(Location place, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurses)
            throws IOException {
        if (!CAN_READ_A_FILE_AGAIN) {
            return super.list(place, packageName, kinds, recurses);
        }
        List<Object> key = Arrays.asList(place.getName(), packageName, kinds.toString(), recurses);
        if (!listings.containsKey(key)) {
            List<JavaFileObject> files = new ArrayList<>();
            for (JavaFileObject file : super.list(place, packageName, kinds, recurses)) {
                files.add(file);
                names.put(file, super.inferBinaryName(place, file));
            }
            listings.put(key, files);
        }
        return listings.get(key);
    }

    @Override
    public String inferBinaryName(Location place, JavaFileObject file) {
        return names.containsKey(file) ? names.get(file) : super.inferBinaryName(place, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(URI.create("memory:///" + name.hashCode() + kind.extension), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        written.put(name, toByteArray());
                    }
                };
            }
        };
    }
}
