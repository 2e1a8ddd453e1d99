#!/bin/sh
# Runs the installed Maven if it is 3.8 or newer. Otherwise downloads the release named in
# .mvn/wrapper/maven-wrapper.properties, once.
set -eu

if command -v mvn >/dev/null 2>&1 &&
	mvn --batch-mode --version 2>/dev/null | grep -Eq 'Apache Maven (3\.([89]|[1-9][0-9])|[4-9])\.'; then
	exec mvn "$@"
fi

url=$(sed -n 's/^distributionUrl=//p' "$(dirname "$0")/.mvn/wrapper/maven-wrapper.properties")
dists="${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists"
release=$(basename "$url" -bin.tar.gz)

if [ ! -x "$dists/$release/bin/mvn" ]; then
	echo "Downloading $url" >&2
	mkdir -p "$dists"
	download=$(mktemp -d "$dists/download.XXXXXX")
	curl --fail --silent --show-error --location --output "$download/maven.tar.gz" "$url"
	tar -xzf "$download/maven.tar.gz" -C "$download"
	mv "$download/$release" "$dists/"
	rm -r "$download"
fi
exec "$dists/$release/bin/mvn" "$@"
