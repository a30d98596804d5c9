# usage: gnuplot -c plot.gp FIGURES_DIR OUTPUT_DIR CONTENDERS
# Each file of figures has a column of bytes, and one of microseconds for each contender.
set datafile separator ","
set terminal svg size 900,340 font "sans-serif,12" background "white" noenhanced
set logscale xy
set xrange [6:5.5e6]
set xtics ("8 B" 8, "256 B" 256, "4 KiB" 4096, "64 KiB" 65536, "1 MiB" 1048576) nomirror
set ytics nomirror
set border 3
set grid linecolor "#c0c0c0"
set key left top Left reverse
set linetype 1 linecolor "#d55e00" linewidth 2.5 pointtype 7 pointsize 0.5
set linetype 2 linecolor "#0072b2" linewidth 1.5 pointtype 5 pointsize 0.5
set linetype 3 linecolor "#009e73" linewidth 1.5 pointtype 9 pointsize 0.5

do for [test in "lat stream"] {
    latency = test eq "lat"
    set output ARG2 . (latency ? "/latency.svg" : "/throughput.svg")
    set ylabel latency ? "latency, µs (lower is better)" : "throughput, GB/s (higher is better)"
    set multiplot layout 1,2
    do for [medium in "shm tcp"] {
        set title medium
        plot for [n = 2:ARG3 + 1] ARG1 . "/" . medium . "-" . test . ".csv" \
            using 1:(latency ? column(n) : $1 / column(n) / 1000) with linespoints title columnheader(n)
    }
    unset multiplot
}
