package berth.web.pages;

import jakarta.inject.Named;
import java.beans.Introspector;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.Text;

/**
 * Checks the EL expressions of pages against the Java types that they call, without a container. It follows includes
 * and tag files, and takes the types of variables from {@code ui:param}, loops and the attributes of tags.
 */
final class ExpressionChecker {
    private static final Path SOURCES = Path.of("src/main/java");
    private static final Pattern EXPRESSION = Pattern.compile("#\\{([^}]*)}");
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|\\w+|\\S");
    private static final Pattern VARIABLE =
            Pattern.compile("(?!(and|or|not|empty|gt|ge|lt|le|true|false|null)$)[a-zA-Z]\\w*");
    private static final List<String> IMPLICIT_OBJECTS =
            List.of("facesContext", "header", "param", "request", "requestScope", "resource", "sessionScope");

    /** A page may leave these out when it uses the layout or a tag. */
    private static final List<String> OPTIONAL_PARAMETERS = List.of(
            "section",
            "stateless",
            "checked",
            "hint",
            "initially",
            "rows",
            "styleClass",
            "tableName",
            "unsortable",
            "variant",
            "wide");

    private final Path webapp;
    private final Map<String, JavaType> globals = new HashMap<>();
    private final Set<String> problems = new TreeSet<>();
    private final Set<Path> visited = new HashSet<>();

    ExpressionChecker(Path webapp) throws IOException, ClassNotFoundException {
        this.webapp = webapp;
        Stream.concat(IMPLICIT_OBJECTS.stream(), OPTIONAL_PARAMETERS.stream())
                .forEach(name -> globals.put(name, JavaType.UNKNOWN));
        globals.put("t", JavaType.of(ResourceBundle.class));
        try (Stream<Path> files = Files.walk(SOURCES.resolve("berth/web/pages"))) {
            for (Path file : files.filter(each -> each.toString().matches(".*/\\w+\\.java"))
                    .toList()) {
                String className = SOURCES.relativize(file).toString().replace(".java", "");
                Class<?> type = Class.forName(className.replace('/', '.'));
                Named named = type.getAnnotation(Named.class);
                if (named != null) {
                    String name =
                            named.value().isEmpty() ? Introspector.decapitalize(type.getSimpleName()) : named.value();
                    globals.put(name, JavaType.of(type));
                }
            }
        }
    }

    Set<String> problems() {
        return problems;
    }

    Set<Path> visited() {
        return visited;
    }

    void checkPage(Path page) throws Exception {
        checkFile(page, globals);
    }

    private void checkFile(Path file, Map<String, JavaType> outerVariables) throws Exception {
        visited.add(file);
        Element root = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(file.toFile())
                .getDocumentElement();
        Map<String, JavaType> variables = new HashMap<>(outerVariables);
        checkElement(file, root, variables);
        if (root.hasAttribute("template")) {
            checkFile(webapp.resolve(root.getAttribute("template").substring(1)), variables);
        }
    }

    private void checkElement(Path file, Element element, Map<String, JavaType> variables) throws Exception {
        if (element.hasAttribute("var")) {
            JavaType value =
                    check(file, element.getAttribute("value") + element.getAttribute("items"), variables, false);
            variables.put(element.getAttribute("var"), value.element());
        }
        if (element.hasAttribute("varStatus")) {
            variables.put(element.getAttribute("varStatus"), JavaType.UNKNOWN);
        }
        Map<String, JavaType> attributes = new HashMap<>();
        for (int index = 0; index < element.getAttributes().getLength(); index++) {
            Node attribute = element.getAttributes().item(index);
            boolean namesMethod = List.of("action", "listener").contains(attribute.getNodeName());
            // A component passes the typed text to its completeMethod.
            String value = attribute.getNodeName().equals("completeMethod")
                    ? attribute.getNodeValue().replace("}", "('')}")
                    : attribute.getNodeValue();
            attributes.put(attribute.getNodeName(), check(file, value, variables, namesMethod));
        }
        String tag = element.getTagName();
        if (tag.equals("ui:param")) {
            variables.put(element.getAttribute("name"), attributes.get("value"));
        } else if (tag.equals("ui:include")) {
            checkFile(webapp.resolve(element.getAttribute("src").substring(1)), variables);
        } else if (tag.startsWith("b:")) {
            Map<String, JavaType> inTag = new HashMap<>(variables);
            inTag.putAll(attributes);
            checkFile(webapp.resolve("WEB-INF/tags/" + tag.substring(2) + ".xhtml"), inTag);
        }
        for (Node child = element.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element inner) {
                checkElement(file, inner, variables);
            } else if (child instanceof Text text) {
                check(file, text.getData(), variables, false);
            }
        }
    }

    /** Checks each expression in the text. Returns its type if the text is a single expression. */
    private JavaType check(Path file, String text, Map<String, JavaType> variables, boolean namesMethod) {
        JavaType whole = JavaType.UNKNOWN;
        for (MatchResult expression : EXPRESSION.matcher(text).results().toList()) {
            JavaType type = new Parser(file, expression.group(1), variables, namesMethod).expression();
            whole = expression.group().equals(text) ? type : whole;
        }
        return whole;
    }

    /** Reads one expression. It skips operators and literals, and follows each chain such as {@code a.b().c[d]}. */
    private final class Parser {
        private final Path file;
        private final Deque<String> tokens = new ArrayDeque<>();
        private final Map<String, JavaType> variables;
        private final boolean namesMethod;

        Parser(Path file, String expression, Map<String, JavaType> variables, boolean namesMethod) {
            this.file = file;
            this.variables = variables;
            this.namesMethod = namesMethod;
            TOKEN.matcher(expression).results().forEach(token -> tokens.add(token.group()));
        }

        /** Reads up to the next comma or closing bracket. Only a single chain has a known type. */
        JavaType expression() {
            List<JavaType> parts = new ArrayList<>();
            while (!tokens.isEmpty() && !List.of(",", ")", "]").contains(tokens.peek())) {
                String token = tokens.pop();
                if (token.equals("(") || token.equals("[")) {
                    list();
                }
                parts.add(VARIABLE.matcher(token).matches() ? chain(token) : JavaType.UNKNOWN);
            }
            return parts.size() == 1 ? parts.get(0) : JavaType.UNKNOWN;
        }

        /** Reads expressions between commas, and the bracket that closes them. */
        private List<JavaType> list() {
            List<JavaType> items = new ArrayList<>();
            while (!take(")") && !take("]")) {
                items.add(expression());
                take(",");
            }
            return items;
        }

        private JavaType chain(String variable) {
            JavaType type =
                    variables.containsKey(variable) ? variables.get(variable) : report("nothing is named " + variable);
            while (true) {
                if (take(".")) {
                    String name = tokens.pop();
                    type = take("(") ? call(type, name, list()) : property(type, name);
                } else if (take("[")) {
                    if (type.raw() == ResourceBundle.class) {
                        checkTextKey();
                    }
                    list();
                    type = type.element();
                } else {
                    return type;
                }
            }
        }

        /** Checks a key that is written out whole. One that is put together can only be checked in a browser. */
        private void checkTextKey() {
            List<String> next = tokens.stream().limit(2).toList();
            String key = next.get(0).replace("'", "");
            if (next.equals(List.of("'" + key + "'", "]")) && !Texts.all().containsKey(key)) {
                report("no text has the key " + key);
            }
        }

        private JavaType call(JavaType owner, String name, List<JavaType> arguments) {
            String signature =
                    arguments.stream().map(JavaType::name).collect(Collectors.joining(", ", name + "(", ")"));
            return resultOf(owner, owner.method(name, arguments), signature);
        }

        private JavaType property(JavaType owner, String name) {
            if (Map.class.isAssignableFrom(owner.raw())) {
                return owner.element();
            }
            if (namesMethod && tokens.isEmpty()) {
                return call(owner, name, List.of());
            }
            String suffix = Character.toUpperCase(name.charAt(0)) + name.substring(1);
            Optional<Method> getter =
                    owner.method("get" + suffix, List.of()).or(() -> owner.method("is" + suffix, List.of()));
            return resultOf(owner, getter, "property " + name);
        }

        private JavaType resultOf(JavaType owner, Optional<Method> method, String wanted) {
            if (owner.equals(JavaType.UNKNOWN)) {
                return owner;
            }
            return method.map(found -> owner.resolve(found.getGenericReturnType()))
                    .orElseGet(() -> report(owner.name() + " has no public " + wanted));
        }

        private boolean take(String token) {
            return token.equals(tokens.peek()) && tokens.remove(token);
        }

        private JavaType report(String problem) {
            problems.add(webapp.relativize(file) + ": " + problem);
            return JavaType.UNKNOWN;
        }
    }
}
