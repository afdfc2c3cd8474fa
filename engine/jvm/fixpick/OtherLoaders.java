package fixpick;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notes which classes are defined by another loader than Fixpick's. A framework such as Quarkus reads the project's
 * classes from the disk itself, so a patch that is only in memory has no effect on them.
 */
final class OtherLoaders implements ClassFileTransformer {
    /** The names of those classes. The set is never cleared, since a framework may keep its loader between runs. */
    private static final Set<String> DEFINED = ConcurrentHashMap.newKeySet();

    static boolean haveDefinedAny(Set<String> classNames) {
        return !Collections.disjoint(DEFINED, classNames);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (name != null && loader != null && !(loader instanceof ProjectLoader)) {
            DEFINED.add(name.replace('/', '.'));
        }
        return null;
    }
}
