import com.sun.source.util.JavacTask;
import javax.tools.ToolProvider;

/**
 * The baseline for `fixpick rank`: a JVM that only parses a Java file. ToolRanker does at least this much work for each
 * faulty line.
 */
public class ParseOnly {
    public static void main(String[] arguments) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null);
        ((JavacTask) compiler.getTask(null, files, null, null, null, files.getJavaFileObjects(arguments))).parse();
    }
}
