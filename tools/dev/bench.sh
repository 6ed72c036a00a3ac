# ./dev bench [ARG]...

need_build
need_openmpi
need_mpich
exec bash bench/peers/run.sh "$@"
