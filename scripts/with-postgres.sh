#!/usr/bin/env bash
# Runs a command beside a throwaway PostgreSQL with pgvector, which asks for a password and speaks TLS.
#
#   scripts/with-postgres.sh cargo test --all-features --test postgres -- --ignored
#   scripts/with-postgres.sh bash
#
# The command finds the server in SCHEMACOMP_DATABASE_URL and SCHEMACOMP_TEST_DATABASE_URL. The server comes from
# conda-forge, so micromamba or conda must be installed, and so must Python. Nothing is kept afterwards.
set -euo pipefail

installer=$(command -v micromamba || command -v conda) || {
  echo "install micromamba or conda first" >&2
  exit 2
}
scratch=$(mktemp -d)
bin=$scratch/env/bin
home=$scratch/server
server() {
  # PostgreSQL refuses to run as root.
  if [ "$(id -u)" = 0 ]; then (cd "$home" && runuser -u nobody -- "$@"); else "$@"; fi
}
stop() {
  [ ! -f "$home/data/postmaster.pid" ] || server "$bin/pg_ctl" stop --silent --pgdata "$home/data" --mode immediate
  rm -rf "$scratch"
}
trap stop EXIT

"$installer" create --quiet --yes --prefix "$scratch/env" --override-channels --channel conda-forge \
  postgresql=18 pgvector=0.8 >&2
mkdir -m 700 "$home"
password=$("$bin/openssl" rand -hex 16)
echo "$password" >"$home/password"
"$bin/openssl" req -x509 -quiet -newkey rsa:2048 -noenc -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 \
  -addext basicConstraints=CA:FALSE -keyout "$home/key.pem" -out "$home/certificate.pem"
if [ "$(id -u)" = 0 ]; then
  chmod 755 "$scratch"
  chown -R nobody "$home"
fi

port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
server "$bin/initdb" --pgdata "$home/data" --username postgres --pwfile "$home/password" --auth scram-sha-256 \
  --encoding UTF8 --no-locale --no-sync --set listen_addresses=127.0.0.1 --set port="$port" \
  --set unix_socket_directories= --set ssl=on --set ssl_cert_file="$home/certificate.pem" \
  --set ssl_key_file="$home/key.pem" >/dev/null
server "$bin/pg_ctl" start --silent --wait --pgdata "$home/data" --log "$home/log"

url="postgres://postgres:$password@127.0.0.1:$port/postgres?sslmode=verify-full&sslrootcert=$home/certificate.pem"
SCHEMACOMP_DATABASE_URL=$url SCHEMACOMP_TEST_DATABASE_URL=$url "$@"
