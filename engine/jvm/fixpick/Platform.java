package fixpick;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Listens to and runs tests on the JUnit Platform: JUnit 5 and later, with all its engines. */
final class Platform {
    static final String NAME = "platform";
    private static final Pattern INDEX = Pattern.compile(":#(\\d+)]");
    private static final AtomicInteger ENGINES_RUNNING = new AtomicInteger();

    private Platform() {}

    static boolean isRunning() {
        return ENGINES_RUNNING.get() > 0;
    }

    /** Resets the count of running engines, since a run that was stopped never reports its end. */
    static void forgetEngines() {
        ENGINES_RUNNING.set(0);
    }

    static void hear(String method, Object descriptor, Object result, Listener listener) throws Exception {
        boolean isStart = method.equals("executionStarted");
        boolean isTest = (Boolean) Calls.on(descriptor, "isTest");
        if ((Boolean) Calls.on(descriptor, "isRoot")) {
            ENGINES_RUNNING.addAndGet(isStart ? 1 : -1);
        }
        if (isStart) {
            if (isTest) {
                listener.started(test(descriptor));
            }
            return;
        }
        String status = Calls.on(result, "getStatus").toString();
        Throwable thrown = (Throwable) ((Optional<?>) Calls.on(result, "getThrowable")).orElse(null);
        if (status.equals("FAILED")) {
            listener.finished(test(descriptor), "failed", thrown);
        } else if (isTest) {
            listener.finished(test(descriptor), status.equals("SUCCESSFUL") ? "passed" : "skipped", null);
        }
    }

    private static Test test(Object descriptor) {
        String id = Calls.on(descriptor, "getUniqueId").toString();
        String displayName = (String) Calls.on(descriptor, "getDisplayName");
        for (Object holder = descriptor; holder != null; holder = ((Optional<?>) Calls.on(holder, "getParent")).orElse(null)) {
            Object source = ((Optional<?>) Calls.on(holder, "getSource")).orElse(null);
            String kind = source == null ? "" : source.getClass().getSimpleName();
            if (kind.equals("MethodSource")) {
                return new Test(NAME + ":" + id, (String) Calls.on(source, "getClassName"), methodName(id, source, displayName));
            }
            if (kind.equals("ClassSource")) {
                boolean isWholeClass = holder == descriptor && !(Boolean) Calls.on(descriptor, "isTest");
                return new Test(NAME + ":" + id, (String) Calls.on(source, "getClassName"), isWholeClass ? "" : displayName);
            }
        }
        return new Test(NAME + ":" + id, displayName, "");
    }

    /**
     * The test's name within its class. A display name may hold a hash or the time, so the cases of a parameterised
     * test are named by their index instead.
     */
    private static String methodName(String id, Object source, String displayName) {
        if (id.startsWith("[engine:junit-vintage]")) {
            return displayName;
        }
        StringBuilder name = new StringBuilder((String) Calls.on(source, "getMethodName"));
        for (Matcher index = INDEX.matcher(id); index.find(); ) {
            name.append('[').append(index.group(1)).append(']');
        }
        return name.toString();
    }

    static void run(List<String> ids, ClassLoader loader) throws ClassNotFoundException {
        Class<?> selectors = loader.loadClass("org.junit.platform.engine.discovery.DiscoverySelectors");
        List<Object> selected = new ArrayList<>();
        for (String id : ids) {
            selected.add(Calls.onClass(selectors, "selectUniqueId", id));
        }
        Object builder = Calls.onClass(loader.loadClass("org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder"), "request");
        Object request = Calls.on(Calls.on(builder, "selectors", selected), "build");
        Object launcher = Calls.onClass(loader.loadClass("org.junit.platform.launcher.core.LauncherFactory"), "create");
        Object noListeners = Array.newInstance(loader.loadClass("org.junit.platform.launcher.TestExecutionListener"), 0);
        Calls.on(launcher, "execute", request, noListeners);
    }
}
