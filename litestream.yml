# Litestream copies each change of the database to the replica within about a second.
# start.sh runs it with this file. Litestream ignores a key that it does not know, so mind the spelling.

# Belfry's requests and deliveries in flight, and then the last upload.
shutdown-timeout: 40s

# A full copy each day, and a week in which to go back to an earlier moment.
snapshot:
  interval: 24h
  retention: 168h

dbs:
  # Variables are filled in before the YAML is read. In this form any character may be in them.
  - path: |-
      ${BELFRY_DB}
    replica:
      url: |-
        ${LITESTREAM_REPLICA_URL}
