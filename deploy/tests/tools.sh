# `need COMMAND PACKAGE` installs a missing tool as root on Debian, and otherwise says what to get.
PATH=$PATH:/usr/sbin:/sbin
need() {
    command -v "$1" >/dev/null && return
    if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2" >/dev/null
    else
        echo "These tests need $1. Install it (Debian's package is $2) and run them again." >&2
        exit 1
    fi
}
