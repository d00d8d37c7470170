# One image for every service. From the repository's root: docker build -f deploy/Dockerfile .

# The full image has a compiler, for platforms where a dependency has no wheel.
FROM python:3.11-bookworm AS build
RUN python -m venv /opt/topicstars
ENV PATH=/opt/topicstars/bin:$PATH
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source
RUN python -m nltk.downloader --exit-on-error --dir /opt/topicstars/nltk_data \
        averaged_perceptron_tagger_eng punkt_tab stopwords \
    && chmod -R a+rX /opt/topicstars
# NLTK's downloader exits with 0 even when it fails.
RUN python -c "from topicstars.paper.nltk_data import require; require()"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home topicstars \
    && install -d -o topicstars /var/cache/topicstars
COPY --from=build /opt/topicstars /opt/topicstars
ENV PATH=/opt/topicstars/bin:$PATH \
    TOPICSTARS_MODEL_CACHE=/var/cache/topicstars
USER 10001
WORKDIR /home/topicstars
ENTRYPOINT ["topicstars"]
CMD ["--help"]
