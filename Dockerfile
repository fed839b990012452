FROM python:3.11-slim AS build
RUN python -m venv /opt/mealplanner
ENV PATH=/opt/mealplanner/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements.txt .
RUN pip install --require-hashes --no-deps --requirement requirements.txt
COPY . .
RUN pip install --no-deps --no-build-isolation .

FROM python:3.11-slim
RUN useradd --uid 10001 --home-dir /data mealplanner && install --directory --owner mealplanner /data
COPY --from=build /opt/mealplanner /opt/mealplanner
ENV PATH=/opt/mealplanner/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MEALPLANNER_DATA_DIR=/data \
    MEALPLANNER_ALIVE_FILE=/tmp/alive
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["mealplanner", "serve", "--host", "0.0.0.0"]
