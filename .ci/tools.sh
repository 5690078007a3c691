# Where the programs that tests need are kept, and their versions. Sourced.

TOOLS=${PLANEWRIGHT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/planewright}

KUBERNETES_VERSION=1.34.3
# What the upgrade test starts from.
OLD_KUBERNETES_VERSION=1.33.4
# Keep this in step with the image in deploy/service.
KUBE_RBAC_PROXY_VERSION=v0.23.1

# conda_env NAME PACKAGE...: installs the packages in $TOOLS/NAME, unless just those are there.
conda_env() {
	local prefix=$TOOLS/$1
	shift
	[[ $(cat "$prefix/.installed" 2>/dev/null) != "$*" ]] || return 0
	rm -rf "$prefix"
	micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 &&
		echo "$*" >"$prefix/.installed"
}
