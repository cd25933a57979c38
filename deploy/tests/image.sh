#!/bin/sh
# Builds the Dockerfile and tests the image. The arguments are the pytest command.
set -eu
. deploy/tests/tools.sh
export IMAGE=localhost/clustering-lab-test

if [ -z "${ENGINE:-}" ]; then
    if ! command -v buildah >/dev/null && [ -S /var/run/docker.sock ]; then
        ENGINE=docker
    else
        ENGINE=buildah
    fi
fi
export ENGINE

if [ "$ENGINE" = docker ]; then
    docker build -t "$IMAGE" .
    exec "$@" deploy/tests/test_image.py
fi

if [ "$ENGINE" != buildah ] || [ "$(id -u)" != 0 ]; then
    echo "These tests need a running Docker engine (ENGINE=docker), or root (ENGINE=buildah)." >&2
    exit 1
fi
need buildah buildah
need debootstrap debootstrap
need ip iproute2

# Everything is kept in one temporary folder, and no image registry is asked for anything.
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
trap 'exit 1' INT TERM
chmod a+x "$work"
export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker CONTAINERS_STORAGE_CONF="$work/storage.conf"
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/images"\nrunroot = "%s/run"\n' "$work" "$work" \
    >"$CONTAINERS_STORAGE_CONF"

echo "Making a base image from Debian's packages"
base=$(buildah from scratch)
root=$(buildah mount "$base")
debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates bookworm "$root" \
    ${DEBIAN_MIRROR:-} >"$work/debootstrap.log" || { tail "$work/debootstrap.log" >&2; exit 1; }
rm "$root"/var/cache/apt/archives/*.deb
buildah config --env PATH=/usr/bin:/usr/sbin "$base"
# The base, not the Dockerfile, learns how this machine reaches its packages.
if [ -n "${PIP_CERT:-}" ]; then
    install -m 644 "$PIP_CERT" "$root/etc/pip-cert.pem"
    buildah config --env PIP_CERT=/etc/pip-cert.pem "$base"
fi
if [ -n "${PIP_INDEX_URL:-}" ]; then
    buildah config --env PIP_INDEX_URL="$PIP_INDEX_URL" "$base"
fi
buildah commit --quiet --rm "$base" localhost/clustering-lab-base

buildah build --pull-never --build-arg BASE=localhost/clustering-lab-base -t "$IMAGE" .
buildah images "$IMAGE"

# A network with nothing but loopback shows that the app needs no other.
unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$@" deploy/tests/test_image.py
