package fixpick;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.Handle;
import org.jacoco.cli.internal.asm.Label;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/** Which lines of the project's classes read and write each field, and which methods call each other. */
final class FieldUses {
    /** The methods, by class, name and descriptor, as in {@code shop/Cart.total(I)I}. */
    final Map<String, Method> methods = new HashMap<>();
    /** The fields, by class and name. */
    final Map<String, Field> fields = new HashMap<>();

    static final class Method {
        final String owner;
        final boolean isConstructor;
        final Set<Integer> lines = new HashSet<>();
        final Set<Method> callees = new HashSet<>();
        final Set<Method> callers = new HashSet<>();

        Method(String owner, String name) {
            this.owner = owner;
            this.isConstructor = name.equals("<init>");
        }
    }

    static final class Field {
        final String owner;
        final boolean isStatic;
        final List<Use> reads = new ArrayList<>();
        final List<Use> writes = new ArrayList<>();

        Field(String owner, boolean isStatic) {
            this.owner = owner;
            this.isStatic = isStatic;
        }
    }

    static final class Use {
        final Method method;
        final int line;

        Use(Method method, int line) {
            this.method = method;
            this.line = line;
        }
    }

    void add(String className, byte[] classFile) {
        new ClassReader(classFile).accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
                return new Body(method(className, name, descriptor));
            }
        }, ClassReader.SKIP_FRAMES);
    }

    private Method method(String owner, String name, String descriptor) {
        return methods.computeIfAbsent(owner + "." + name + descriptor, unseen -> new Method(owner, name));
    }

    private final class Body extends MethodVisitor {
        private final Method method;
        private int line;

        Body(Method method) {
            super(Opcodes.ASM9);
            this.method = method;
        }

        @Override
        public void visitLineNumber(int number, Label start) {
            line = number;
            method.lines.add(number);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
            Field field = fields.computeIfAbsent(owner + "." + name, unseen -> new Field(owner, isStatic));
            boolean isRead = opcode == Opcodes.GETSTATIC || opcode == Opcodes.GETFIELD;
            (isRead ? field.reads : field.writes).add(new Use(method, line));
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            Method callee = method(owner, name, descriptor);
            method.callees.add(callee);
            callee.callers.add(method);
        }

        /** A lambda or a method reference counts as a call. */
        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Handle) {
                    Handle target = (Handle) argument;
                    visitMethodInsn(Opcodes.INVOKESTATIC, target.getOwner(), target.getName(), target.getDesc(), false);
                }
            }
        }
    }
}
