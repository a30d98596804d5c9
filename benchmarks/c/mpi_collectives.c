// MPI's side of fi_bench's collective tests: the same buffers, pinning and back-to-back rounds.
// usage: mpiexec -n N mpi_collectives barrier|allreduce|alltoall BYTES SECONDS   prints microseconds for one
//        mpi_collectives version
#define _GNU_SOURCE
#include <mpi.h>
#include <string.h>

#include "yardstick.h"

enum { PAGE = 4096 };
enum test { BARRIER, ALLREDUCE, ALLTOALL };

static enum test test;
static int bytes;
static double *in, *out;

static void run(long rounds) {
    while (rounds--)
        if (test == BARRIER) MPI_Barrier(MPI_COMM_WORLD);
        else if (test == ALLREDUCE) MPI_Allreduce(in, out, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        else MPI_Alltoall(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

// Runs of about 20 ms, whose length rank 0 chooses, until the time is spent. Returns the mean seconds of a round.
static double repeat(double seconds) {
    double spent = 0;
    long done = 0;
    for (long rounds = 2; rounds;) {
        double start = now_seconds();
        run(rounds);
        double elapsed = now_seconds() - start;
        spent += elapsed;
        done += rounds;
        rounds = spent >= seconds ? 0 : elapsed < 0.0025 ? 8 * rounds : 1 + (long)(rounds * 0.02 / elapsed);
        MPI_Bcast(&rounds, 1, MPI_LONG, 0, MPI_COMM_WORLD);
    }
    return spent / done;
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "version")) {
#ifdef OPEN_MPI
        printf("Open MPI %d.%d.%d\n", OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION, OMPI_RELEASE_VERSION);
#else
        puts("MPICH " MPICH_VERSION);
#endif
        return 0;
    }
    const char *names[] = {"barrier", "allreduce", "alltoall"};
    while (argc == 4 && test <= ALLTOALL && strcmp(argv[1], names[test])) test++;
    if (argc != 4 || test > ALLTOALL) {
        fputs("usage: mpi_collectives barrier|allreduce|alltoall BYTES SECONDS\n", stderr);
        return 2;
    }
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    pin(rank);
    bytes = atoi(argv[2]);
    size_t total = ((size_t)bytes * (test == ALLTOALL ? ranks : 1) / PAGE + 1) * PAGE;
    in = aligned_alloc(PAGE, total);
    out = aligned_alloc(PAGE, total);
    for (size_t i = 0; i < total / 8; i++) in[i] = out[i] = i + rank;

    repeat(atof(argv[3]) / 4);
    double mean = repeat(atof(argv[3]));
    if (rank == 0) printf("%.4f\n", mean * 1e6);
    return MPI_Finalize();
}
