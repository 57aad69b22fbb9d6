FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home --uid 1000 forethought \
    && install --directory --owner forethought --mode 700 /data

USER forethought
ENV FORETHOUGHT_DATA=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
ENTRYPOINT ["forethought"]
CMD ["serve", "--host", "0.0.0.0"]
