#!/usr/bin/env bash
# Usage: try_debian13.sh TARBALL FOLDER, as root. Runs the tarball's program on a bare Debian 13 in FOLDER, as a user who
# is not root: first with no browser, and then on the example with that release's own headless shell.
set -euo pipefail
tarball=$1
system=$2

if [[ ! -e $system/.complete ]]; then
  debootstrap --variant=minbase trixie "$system" >/dev/null
  touch "$system/.complete"
fi
rm -rf "$system/opt/retake"
mkdir -p "$system/opt/retake"
tar -xzf "$tarball" -C "$system/opt/retake" --strip-components=1

# inside USER COMMAND...: the mounts end with the command.
inside() {
  # shellcheck disable=SC2016
  unshare --mount sh -ec 'mount --rbind /proc "$0/proc"; mount --rbind /dev "$0/dev"; user=$1; shift
    exec chroot --userspec="$user" "$0" env -C /tmp HOME=/tmp "$@"' "$system" "$@"
}
nobody=65534:65534

advice=$(inside $nobody PATH=/nowhere /opt/retake/bin/retake doctor 2>&1 || true)
echo "$advice"
grep -q "install chromium-headless-shell" <<<"$advice"

inside 0:0 apt-get update -qq
inside 0:0 DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium-headless-shell >/dev/null
# The kernel gives a process in a chroot none of the namespaces that the sandbox needs.
inside $nobody /opt/retake/bin/retake doctor --no-sandbox
inside $nobody /opt/retake/bin/retake check /opt/retake/share/retake/example --no-sandbox
