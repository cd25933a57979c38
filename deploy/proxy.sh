#!/bin/sh
# Runs nginx in front of the replicas.
#   LISTEN    the port, or address:port, to serve on
#   REPLICAS  host:port pairs with spaces between them; each address of a host is a replica
#   PREFIX    optional: the replicas' server.baseUrlPath, such as /clustering
set -eu
: "${LISTEN:?give the port to serve on}" "${REPLICAS:?give the replicas as host:port}"
PREFIX=$(echo "/${PREFIX:-}" | sed 's|^/*|/|; s|/*$||')
export LISTEN PREFIX

addresses=
for replica in $REPLICAS; do
    found=$(getent ahostsv4 "${replica%:*}" | sed "s/ .*/:${replica##*:}/" | sort -u)
    addresses="$addresses ${found:?no address for $replica}"
done

# A pool for each replica, with the others as stand-ins, and one for first visits.
pools() {
    number=0 everyone= chosen= answered=
    for own in $addresses; do
        number=$((number + 1))
        # max_fails=0: one failed request must not send a living replica's students elsewhere.
        echo "upstream replica_$number { server $own max_fails=0;"
        for other in $addresses; do
            [ "$other" = "$own" ] || echo "    server $other backup;"
        done
        echo "}"
        everyone="$everyone server $own;"
        chosen="$chosen $number replica_$number;"
        # $upstream_addr lists every replica that was tried, and the last one answered.
        answered="$answered \"~(^| )$own\$\" $number;"
    done
    echo "upstream any_replica {$everyone }"
    echo "map \$cookie_lab_replica \$pool { default any_replica;$chosen }"
    echo "map \$upstream_addr \$answered_by {$answered }"
}

folder=$(mktemp -d)
pools >"$folder/replicas.conf"
envsubst '$LISTEN $PREFIX' <"$(dirname "$0")/nginx.conf.template" >"$folder/nginx.conf"
exec nginx -e stderr -p "$folder" -c nginx.conf
