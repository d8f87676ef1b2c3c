package berth.wire.plans;

import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.util.List;

/**
 * A job template, and the fields that a user fills in.
 *
 * @param scope private, project, offered, shared or shipped
 * @param source the template as YAML
 */
@JsonbPropertyOrder({"id", "scope", "editable", "source", "title", "about", "fields"})
public record TemplateJson(
        String id, String scope, boolean editable, String source, String title, String about, List<Field> fields) {
    /** @param choices the only values allowed, unless the list is empty */
    @JsonbPropertyOrder({"name", "label", "hint", "defaultValue", "choices", "optional"})
    public record Field(
            String name,
            String label,
            String hint,
            @JsonbProperty("default") String defaultValue,
            List<String> choices,
            boolean optional) {}
}
