#!/usr/bin/env bash
# make_packages.sh TREE FOLDER MAINTAINER: makes a tarball and a .deb, and prints their paths.
set -euo pipefail
umask 022

tree=$1 folder=$2 maintainer=$3
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$folder" "$stage"/{debian,root/DEBIAN}
bash "$(dirname "$0")/copy_tree.sh" "$tree" "$stage/root/usr"
version=$(sed -n 's/^Version: //p' "$tree/lib/pkgconfig/tilecast.pc")

name=tilecast-$version-linux-$(uname -m)
tar -C "$stage/root" --owner=0 --group=0 --sort=name --transform="s|^usr|$name|" \
  -czf "$folder/$name.tar.gz" usr
echo "$folder/$name.tar.gz"

# The commands need shared libraries, and programs need whichever packages their -l flags name.
touch "$stage/debian/control"
depends=$(cd "$stage" && dpkg-shlibdeps -O root/usr/bin/* root/usr/lib/tilecast/*.so 2>warnings | sed 's/^shlibs:Depends=//') ||
  { cat "$stage/warnings" >&2 && exit 1; }
while read -r library; do
  file=$(gcc -print-file-name="lib$library.so")
  [[ $file != /* ]] || depends+=", $(dpkg-query -S "$(realpath -s "$file")" | cut -d: -f1)"
done < <(grep -Po ' -l\K(?!tilecast)\S+' "$tree/lib/pkgconfig/tilecast.pc")

architecture=$(dpkg --print-architecture)
cat >"$stage/root/DEBIAN/control" <<END
Package: tilecast
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$stage/root/usr" | cut -f1)
Depends: $depends
Recommends: g++ (>= 4:12), pkg-config
Section: devel
Priority: optional
Description: message passing for many-core chips, with an emulator
 One C++20, MPI, OpenSHMEM or RCCE program runs natively over shared memory,
 and in virtual time on an emulated mesh chip such as Intel's SCC.
END
deb=$folder/tilecast_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$stage/root" "$deb" >/dev/null
echo "$deb"
