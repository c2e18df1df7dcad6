FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN mkdir /packed && npm pack --pack-destination /packed

FROM node:20-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends chromium fonts-liberation git tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /packed /packed
RUN npm install --global /packed/webscope-*.tgz && rm -r /packed /root/.npm
ENV WEBSCOPE_LAUNCH=1
WORKDIR /project
# tini reaps the processes that Chrome leaves behind.
ENTRYPOINT ["tini", "--", "webscope"]
