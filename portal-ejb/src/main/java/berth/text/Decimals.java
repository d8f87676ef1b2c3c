package berth.text;

import java.math.BigDecimal;

/** Numbers with a decimal point or a decimal comma. */
final class Decimals {
    private Decimals() {}

    static BigDecimal parse(String text) {
        if (text.matches("[1-9]\\d{0,2},\\d{3}")) {
            throw new BadValue("number.ambiguous", text, text.replace(",", ""), text.replace(',', '.'));
        }
        if (!text.matches("\\d{1,20}([.,]\\d{1,20})?|\\.\\d{1,20}")) {
            throw new BadValue("number.unreadable", text);
        }
        return new BigDecimal(text.replace(',', '.'));
    }
}
