package fixpick;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Calls methods by reflection, so that one jar works with every version of every test framework. */
final class Calls {
    private Calls() {}

    static Object on(Object target, String name, Object... arguments) {
        return call(target.getClass(), target, name, arguments);
    }

    static Object onClass(Class<?> type, String name, Object... arguments) {
        return call(type, null, name, arguments);
    }

    /** A class that is not public, or not exported from its module, is called through a supertype. */
    private static Object call(Class<?> type, Object target, String name, Object[] arguments) {
        Deque<Class<?>> types = new ArrayDeque<>();
        for (Class<?> next = type; next != null; next = types.poll()) {
            Method method = find(next, name, arguments);
            if (method == null) {
                continue;
            }
            try {
                return method.invoke(target, arguments);
            } catch (InvocationTargetException thrown) {
                throw new IllegalStateException(thrown.getCause());
            } catch (IllegalAccessException hidden) {
                types.addAll(Arrays.asList(next.getInterfaces()));
                if (next.getSuperclass() != null) {
                    types.add(next.getSuperclass());
                }
            }
        }
        throw new IllegalStateException(type.getName() + " has no public method " + name);
    }

    private static Method find(Class<?> type, String name, Object[] arguments) {
        for (Method method : type.getMethods()) {
            if (method.getName().equals(name) && takes(method, arguments)) {
                return method;
            }
        }
        return null;
    }

    private static boolean takes(Method method, Object[] arguments) {
        Class<?>[] types = MethodType.methodType(void.class, method.getParameterTypes()).wrap().parameterArray();
        boolean fits = types.length == arguments.length;
        for (int index = 0; fits && index < types.length; index++) {
            fits = types[index].isInstance(arguments[index]);
        }
        return fits;
    }
}
