import type { FieldApp } from '../app.ts';
import { django } from './django.ts';
import { flaskAdmin } from './flask-admin.ts';
import { gitea, giteaOnMariadb } from './gitea.ts';

/** The slowest first, so that the two that run side by side end together. */
export const APPS: FieldApp[] = [gitea, flaskAdmin, django, giteaOnMariadb];
