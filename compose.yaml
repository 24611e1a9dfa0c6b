# UNTESTED: no container engine has run this file. See docs/deployment.md.
#
# Moraine with PostgreSQL and S3 on one machine. Ports are published on loopback only.
name: moraine

services:
  moraine:
    build: .
    depends_on:
      postgres:
        condition: service_healthy
      s3:
        condition: service_healthy
    # Engines are sent the server's own S3 endpoint. On S3's network, 127.0.0.1:8333 is right both
    # for the server and for engines on the host.
    network_mode: service:s3
    environment:
      MORAINE_AUTH: token
      MORAINE_ADMIN_TOKEN: ${MORAINE_ADMIN_TOKEN:?set it to a long random text}
      MORAINE_DATABASE: jdbc:postgresql://postgres:5432/moraine?user=moraine
      MORAINE_DATABASE_PASSWORD: ${POSTGRES_PASSWORD:?set it to a long random text}
      MORAINE_WAREHOUSE: s3://lake/warehouse
      MORAINE_IO: s3.endpoint=http://127.0.0.1:8333,s3.path-style-access=true,client.region=us-east-1
      MORAINE_STORAGE_ACCESS: remote-signing
      AWS_ACCESS_KEY_ID: moraine
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it to a long random text}
      AWS_EC2_METADATA_DISABLED: "true"
    stop_grace_period: 45s
    restart: unless-stopped

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: moraine
      POSTGRES_DB: moraine
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a long random text}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=moraine]
      interval: 5s
      retries: 20
    restart: unless-stopped

  s3:
    image: chrislusf/seaweedfs:4.18
    # Only the S3 gateway asks for keys, so all else listens on loopback.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: moraine
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it to a long random text}
    ports:
      - 127.0.0.1:8333:8333
      - 127.0.0.1:8181:8181 # Moraine's
    volumes:
      - s3:/data
    healthcheck:
      # This also makes the bucket, if it is missing.
      test:
        - CMD-SHELL
        - >-
          wget -q -O /dev/null http://127.0.0.1:8333/status &&
          { wget -q -O /dev/null http://127.0.0.1:8888/buckets/lake/ ||
          { echo 's3.bucket.create -name lake' | weed shell -master=127.0.0.1:9333; false; }; }
      interval: 5s
      retries: 20
    restart: unless-stopped

volumes:
  postgres:
  s3:
