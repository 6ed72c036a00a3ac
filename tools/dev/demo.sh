# ./dev demo

need_build
exec bash bench/demo.sh "$@"
