# What the scripts in this folder share.

readonly CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/cerium-ci
# The oldest Rust that Cerium supports. Its builds for other targets come from conda-forge.
readonly OLDEST_RUST=1.94.0
readonly CROSS_RUST=$CACHE/rust-$OLDEST_RUST
readonly ARM=aarch64-unknown-linux-gnu
readonly DESKTOPS=(aarch64-apple-darwin x86_64-pc-windows-msvc)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs Debian packages, unless they are all there.
install_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Installs QEMU, and unpacks Debian's kernel for it to boot.
install_machine() {
    install_packages qemu-system-x86 busybox-static cpio python3-pil "$@"
    export CERIUM_KERNEL=$CACHE/kernel PYTHONDONTWRITEBYTECODE=1
    [[ -d $CERIUM_KERNEL ]] && return
    mkdir -p "$CACHE"
    local folder package
    folder=$(mktemp -d -p "$CACHE")
    package=$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ { print $2 }')
    (cd "$folder" && apt-get download -qq -o APT::Sandbox::User=root "$package")
    dpkg-deb --fsys-tarfile "$folder"/*.deb |
        tar -x -C "$folder" --wildcards './boot/vmlinuz-*' '*/drivers/gpu/drm/*' '*/drivers/input/*'
    rm "$folder"/*.deb
    mv "$folder" "$CERIUM_KERNEL"
}

install_cross_rust() {
    [[ -d $CROSS_RUST/lib/rustlib/${DESKTOPS[-1]} ]] && return
    micromamba create -y -q -p "$CROSS_RUST" -c conda-forge "rust=$OLDEST_RUST" \
        "${DESKTOPS[@]/#/rust-std-}" "rust-std-$ARM"
}
