package fixpick;

import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.FieldVisitor;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/** Reads from a class file the options that it was compiled with, and the members that other classes can use. */
final class ClassShape extends ClassVisitor {
    /** The members that other files can see, with the values of constants, which they inline. */
    final Set<String> members = new TreeSet<>();
    int javaVersion;
    boolean usesPreview;
    boolean hasParameterNames;

    ClassShape(byte[] classFile) {
        super(Opcodes.ASM9);
        new ClassReader(classFile).accept(this, ClassReader.SKIP_CODE);
    }

    /**
     * Returns the class without line numbers and local names, so that patches that differ only in those compare equal.
     */
    static byte[] codeOf(byte[] classFile) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(classFile).accept(writer, ClassReader.SKIP_DEBUG);
        return writer.toByteArray();
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
        javaVersion = (version & 0xffff) - 44;
        usesPreview = (version & Opcodes.V_PREVIEW) == Opcodes.V_PREVIEW;
        members.add(access + " " + signature + " " + parent + " " + String.join(" ", interfaces));
    }

    @Override
    public FieldVisitor visitField(int access, String name, String descriptor, String signature, Object constant) {
        add(access, name + " " + descriptor + " " + signature + " " + constant);
        return null;
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        if (!name.equals("<clinit>")) {
            add(access & ~Opcodes.ACC_SYNCHRONIZED, name + descriptor + " " + signature + " " + Arrays.toString(thrown));
        }
        return new MethodVisitor(Opcodes.ASM9) {
            @Override
            public void visitParameter(String parameter, int parameterAccess) {
                hasParameterNames |= parameter != null && (parameterAccess & (Opcodes.ACC_MANDATED | Opcodes.ACC_SYNTHETIC)) == 0;
            }
        };
    }

    private void add(int access, String member) {
        if ((access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC)) == 0) {
            members.add(access + " " + member);
        }
    }
}
