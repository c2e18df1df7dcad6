import type { FieldApp } from '../app.ts';
import { airflow } from './airflow.ts';
import { django } from './django.ts';
import { drupal } from './drupal.ts';
import { filament } from './filament.ts';
import { flaskAdmin } from './flask-admin.ts';
import { gitea, giteaOnMariadb } from './gitea.ts';
import { mlflow } from './mlflow.ts';
import { prefect } from './prefect.ts';
import { wagtail } from './wagtail.ts';

/** The slowest first, so that the two that run side by side end together. */
export const APPS: FieldApp[] = [
  filament,
  drupal,
  airflow,
  wagtail,
  gitea,
  mlflow,
  prefect,
  flaskAdmin,
  django,
  giteaOnMariadb,
];
