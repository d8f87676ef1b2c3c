package berth.web.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SortingTest {
    private static final Sorting<String> SORTING =
            new Sorting<String>().byText("name", name -> name).by("length", String::length);
    private static final List<String> NAMES = List.of("node10", "", "Яма", "Node9", "ель", "gpu");

    @Test
    void textIsSortedWithoutCaseWithDigitsAsNumbersAndEmptyTextLast() {
        assertThat(SORTING.sorted(NAMES, "name")).containsExactly("gpu", "Node9", "node10", "ель", "Яма", "");
        assertThat(SORTING.sorted(NAMES, "-name")).containsExactly("Яма", "ель", "node10", "Node9", "gpu", "");
    }

    @Test
    void equalRowsKeepTheirOrderSoThatNoneIsOnTwoPages() {
        assertThat(SORTING.sorted(NAMES, "-length")).containsExactly("node10", "Node9", "Яма", "ель", "gpu", "");
    }

    @Test
    void columnOfAnotherTableChangesNothing() {
        assertThat(SORTING.sorted(NAMES, "-memory")).isEqualTo(NAMES);
    }
}
