package dev.weft.collectives;

import dev.weft.FabricException;
import java.util.List;
import java.util.Map;

/** What started this process, and through which it meets the others. */
interface Launcher extends AutoCloseable {
    /** No launcher: a job of one. */
    Launcher NONE = new Launcher() {
        @Override
        public int rank() {
            return 0;
        }

        @Override
        public List<String> exchange(String topic, String own) {
            return List.of(own);
        }

        @Override
        public void close() {}
    };

    int rank();

    /** Publishes a text under a name that is used once, waits for all ranks to do so, and returns their texts. */
    List<String> exchange(String topic, String own) throws InterruptedException;

    @Override
    void close();

    /**
     * The launcher that the environment names.
     *
     * @throws FabricException if it started several processes, and does not serve PMI-1
     */
    static Launcher of(Map<String, String> environment) throws InterruptedException {
        if (environment.containsKey("PMI_FD") || environment.containsKey("PMI_PORT")) {
            return Pmi.connect(environment);
        }
        // Slurm sets the step's count under srun alone, so a batch script's own commands are jobs of one.
        for (String size : List.of("OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS", "PMI_SIZE")) {
            String processes = environment.get(size);
            if ("1".equals(processes)) {
                return NONE;
            } else if (processes != null) {
                throw cannotTalk(size, processes);
            }
        }
        String rank = environment.get("PMIX_RANK");
        if (rank != null) {
            throw cannotTalk("PMIX_RANK", rank);
        }
        return NONE;
    }

    private static FabricException cannotTalk(String variable, String value) {
        return new FabricException(variable + "=" + value + " shows a launcher, but it does not serve PMI-1 (neither"
                + " PMI_FD nor PMI_PORT is set): start the job with MPICH's mpiexec, or with srun --mpi=pmi2");
    }
}
