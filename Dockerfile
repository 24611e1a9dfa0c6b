# UNTESTED: this file has not been built by a container engine. See docs/deployment.md.
#
#   ./mvnw package -DskipTests && docker build -t moraine .
FROM eclipse-temurin:17-jre AS unpacked
COPY dist/target/moraine-*.tar.gz /tmp/
RUN mkdir /opt/moraine && tar -xzf /tmp/moraine-*.tar.gz -C /opt/moraine --strip-components 1

FROM eclipse-temurin:17-jre
COPY --from=unpacked /opt/moraine /opt/moraine
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/moraine moraine \
    && ln -s /opt/moraine/bin/moraine /usr/local/bin/moraine
USER 10001:10001
WORKDIR /var/lib/moraine
VOLUME /var/lib/moraine

# Other machines can reach the container, so it asks for tokens.
ENV MORAINE_HOST=0.0.0.0 \
    MORAINE_AUTH=token \
    MORAINE_LOG_FORMAT=json
EXPOSE 8181

# With bash alone, so that the image needs no HTTP client. It does not speak TLS.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/${MORAINE_PORT:-8181} && printf 'GET /q/health/ready HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]

ENTRYPOINT ["moraine"]
CMD ["serve"]
