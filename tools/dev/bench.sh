# ./dev bench [ARG]...

need_build libsimgrid-dev
need_openmpi
need_mpich
exec bash bench/peers/run.sh "$@"
