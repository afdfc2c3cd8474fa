package fixpick;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * Writes compiled types as rows of text, for typing repair expressions.
 *
 * Each type is followed by the public members that it declares, without the
 * deprecated ones:
 *
 * <pre>
 * T name+parameters package supertype...
 * F flags type name
 * C flags parameter...
 * M flags result name parameter...
 * </pre>
 *
 * Flags are "-" or any of s (static), v (varargs; the last parameter is an
 * array), x (declares a checked exception) and n (cannot be used in Java 8).
 * Names are simple, and Object is left out of the supertypes. A wildcard becomes
 * its bound or Object, and a method's own type variable becomes "?". A supertype
 * that is not public gives its members and supertypes to its subtype.
 */
public final class Signatures {
    private final Elements elements;
    private final Types types;
    private final Set<String> mentioned = new TreeSet<>();

    /** Looks up the types that javac sees with these options. */
    public Signatures(List<String> options) throws ReflectiveOperationException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        Object task = javac.getTask(null, null, complaint -> {}, options, null, null);
        // On JDK 8 this class is not on the class path.
        Class<?> api = Class.forName("com.sun.source.util.JavacTask", true, javac.getClass().getClassLoader());
        elements = (Elements) api.getMethod("getElements").invoke(task);
        types = (Types) api.getMethod("getTypes").invoke(task);
    }

    /** Returns the type with this name, or null if there is none. */
    public TypeElement type(String qualifiedName) {
        return elements.getTypeElement(qualifiedName);
    }

    /** Returns the type's rows. Members that are not among the {@code old} signatures get the flag n. */
    public String rows(TypeElement type, Set<String> old) {
        Stream<String> rows = members(type).stream().map(member -> row(type, member, old)).distinct().sorted();
        return Stream.concat(Stream.of(header(type)), rows).collect(Collectors.joining("\n", "", "\n"));
    }

    /** The type's rows, and a row `I name` for each type that they mention. Empty if there is no such type. */
    String rowsWithNames(String qualifiedName) {
        TypeElement type = type(qualifiedName);
        if (type == null) {
            return "";
        }
        mentioned.clear();
        String rows = rows(type, signatures(type.getQualifiedName()));
        return rows + mentioned.stream().map(name -> "I " + name + "\n").collect(Collectors.joining());
    }

    public List<TypeMirror> supertypes(TypeMirror type) {
        List<TypeMirror> result = new ArrayList<>();
        for (TypeMirror parent : types.directSupertypes(type)) {
            if (!isPublic(element(parent))) {
                result.addAll(supertypes(parent));
            } else if (!name(parent).equals("Object")) {
                result.add(parent);
            }
        }
        return result;
    }

    private List<Element> members(TypeElement type) {
        return withInherited(type)
            .filter(member -> member.getEnclosingElement() == type
                || !isPublic(member.getEnclosingElement()))
            .filter(member -> !elements.isDeprecated(member))
            .collect(Collectors.toList());
    }

    private Stream<Element> withInherited(TypeElement type) {
        return new ArrayList<Element>(elements.getAllMembers(type)).stream()
            .filter(member -> isPublic(member) && !(member instanceof TypeElement));
    }

    /**
     * Returns the signatures of a type's members. Inherited ones count, so that an override in a later JDK is not
     * mistaken for a new method.
     */
    public Set<String> signatures(Name typeName) {
        TypeElement type = elements.getTypeElement(typeName.toString());
        return type == null
            ? Collections.<String>emptySet()
            : withInherited(type).map(member -> signature(type, member)).collect(Collectors.toSet());
    }

    private String signature(TypeElement owner, Element member) {
        TypeMirror type = typeOf(owner, member);
        return type.getKind() == TypeKind.EXECUTABLE
            ? member.getSimpleName() + "(" + names(((ExecutableType) type).getParameterTypes(), ",") + ")"
            : member.getSimpleName().toString();
    }

    private String header(TypeElement type) {
        String parents = supertypes(type.asType()).stream()
            .map(this::name).distinct().collect(Collectors.joining(" "));
        return words("T", name(type.asType()), elements.getPackageOf(type).toString(), parents);
    }

    private String row(TypeElement owner, Element member, Set<String> old) {
        String name = member.getSimpleName().toString();
        String flags = flags(member, !old.contains(signature(owner, member)));
        TypeMirror type = typeOf(owner, member);
        if (type.getKind() != TypeKind.EXECUTABLE) {
            return words("F", flags, name(type), name);
        }
        ExecutableType method = (ExecutableType) type;
        String parameters = names(method.getParameterTypes(), " ");
        return member.getKind() == ElementKind.CONSTRUCTOR
            ? words("C", flags, parameters)
            : words("M", flags, name(method.getReturnType()), name, parameters);
    }

    private String flags(Element member, boolean isNew) {
        String flags = member.getModifiers().contains(Modifier.STATIC) ? "s" : "";
        if (member instanceof ExecutableElement) {
            ExecutableElement method = (ExecutableElement) member;
            flags += method.isVarArgs() ? "v" : "";
            flags += method.getThrownTypes().stream().anyMatch(this::isChecked) ? "x" : "";
        }
        flags += isNew ? "n" : "";
        return flags.isEmpty() ? "-" : flags;
    }

    private boolean isChecked(TypeMirror thrown) {
        return Stream.of("java.lang.RuntimeException", "java.lang.Error")
            .noneMatch(root -> types.isSubtype(thrown, elements.getTypeElement(root).asType()));
    }

    private String name(TypeMirror type) {
        if (type instanceof ArrayType) {
            return name(((ArrayType) type).getComponentType()) + "[]";
        }
        if (type instanceof WildcardType) {
            WildcardType wildcard = (WildcardType) type;
            TypeMirror upper = wildcard.getExtendsBound();
            TypeMirror bound = upper != null ? upper : wildcard.getSuperBound();
            return bound == null ? "Object" : name(bound);
        }
        if (type instanceof TypeVariable) {
            Element parameter = ((TypeVariable) type).asElement();
            boolean ofClass = parameter.getEnclosingElement() instanceof TypeElement;
            return ofClass ? parameter.getSimpleName().toString() : "?";
        }
        if (type instanceof DeclaredType) {
            mentioned.add(element(type).getQualifiedName().toString());
            String arguments = names(((DeclaredType) type).getTypeArguments(), ",");
            return element(type).getSimpleName() + (arguments.isEmpty() ? "" : "<" + arguments + ">");
        }
        return type.toString();
    }

    private String names(List<? extends TypeMirror> list, String separator) {
        return list.stream().map(this::name).collect(Collectors.joining(separator));
    }

    private TypeMirror typeOf(TypeElement owner, Element member) {
        return types.asMemberOf((DeclaredType) owner.asType(), member);
    }

    public TypeElement element(TypeMirror type) {
        return (TypeElement) types.asElement(type);
    }

    private static boolean isPublic(Element element) {
        return element.getModifiers().contains(Modifier.PUBLIC);
    }

    private static String words(String... words) {
        return String.join(" ", words).trim();
    }
}
