apiVersion: v2
name: oncegate
description: A reverse proxy that lets callers retry while providers act once
type: application
version: 0.1.0
appVersion: 0.1.0
