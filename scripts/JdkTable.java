import fixpick.Signatures;
import java.util.*;
import javax.lang.model.element.TypeElement;

/**
 * Generates core/data/jdk.txt: the signatures of common Java 17 types, in the format of {@link Signatures}.
 * It needs JDK 17 or later.
 *
 * <pre>
 * javac -d target/jdk-table scripts/JdkTable.java engine/jvm/fixpick/Signatures.java
 * java -cp target/jdk-table JdkTable > core/data/jdk.txt
 * </pre>
 */
public class JdkTable {
    /** The types to print. Each entry is a package followed by its types. Their public supertypes are printed too. */
    private static final String[] WANTED = {
        "java.lang Object String StringBuilder StringBuffer Math System Class Enum Thread"
            + " Boolean Byte Character Short Integer Long Float Double"
            + " AssertionError ArithmeticException ArrayIndexOutOfBoundsException"
            + " ClassCastException CloneNotSupportedException IllegalStateException"
            + " InterruptedException NullPointerException NumberFormatException"
            + " StringIndexOutOfBoundsException UnsupportedOperationException",
        "java.util ArrayList LinkedList ArrayDeque PriorityQueue Stack LinkedHashSet TreeSet"
            + " EnumSet BitSet LinkedHashMap TreeMap EnumMap IdentityHashMap Map.Entry Properties"
            + " ListIterator Enumeration Comparator Arrays Collections Objects Optional"
            + " GregorianCalendar Date Locale TimeZone Random StringJoiner StringTokenizer"
            + " NoSuchElementException ConcurrentModificationException",
        "java.util.function Function BiFunction Predicate Consumer Supplier",
        "java.util.concurrent.atomic AtomicInteger",
        "java.util.regex Pattern Matcher",
        "java.math BigDecimal BigInteger MathContext RoundingMode",
        "java.io File ByteArrayInputStream ByteArrayOutputStream PrintStream BufferedReader"
            + " InputStreamReader StringReader StringWriter PrintWriter IOException EOFException",
        "java.text DecimalFormat SimpleDateFormat MessageFormat ParsePosition FieldPosition"
            + " ParseException",
        "java.nio.charset Charset StandardCharsets",
    };

    public static void main(String[] args) throws ReflectiveOperationException {
        Signatures current = new Signatures(List.of("--release", "17"));
        Signatures java8 = new Signatures(List.of("--release", "8"));
        for (TypeElement type : wanted(current)) {
            System.out.print(current.rows(type, java8.signatures(type.getQualifiedName())));
        }
    }

    private static Collection<TypeElement> wanted(Signatures jdk) {
        Deque<TypeElement> pending = new ArrayDeque<>();
        for (String group : WANTED) {
            String[] names = group.split(" ");
            for (int i = 1; i < names.length; i++) {
                String name = names[0] + "." + names[i];
                pending.add(Objects.requireNonNull(jdk.type(name), name));
            }
        }
        Map<String, TypeElement> found = new TreeMap<>();
        while (!pending.isEmpty()) {
            TypeElement type = pending.remove();
            TypeElement earlier = found.put(type.getSimpleName().toString(), type);
            if (earlier == null) {
                jdk.supertypes(type.asType()).forEach(parent -> pending.add(jdk.element(parent)));
            } else if (earlier != type) {
                throw new IllegalStateException(earlier + " and " + type + " share a name");
            }
        }
        return found.values();
    }
}
