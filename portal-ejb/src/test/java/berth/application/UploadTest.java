package berth.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.dispatch.JobFiles;
import berth.settings.Limits;
import berth.support.TestBed;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class UploadTest {
    @Test
    void fullDiskIsRefusedByNameAndLeavesNothingBehind() throws IOException {
        Path disk = TestBed.smallDisk();
        try (Upload upload = new Upload(disk, Limits.USUAL, bytes -> {})) {
            upload.add("small", new ByteArrayInputStream(new byte[10]));
            assertThatThrownBy(() -> upload.add("large", new ByteArrayInputStream(new byte[5 << 20])))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("No space left");
            assertThat(upload.sizes()).containsOnlyKeys("small");
            assertThat(JobFiles.namesIn(disk)).hasSize(1);
        }
    }
}
