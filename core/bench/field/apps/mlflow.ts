import { join } from 'node:path';
import { startServer } from '../../../../plugins/database/test/support/server-process.ts';
import type { FieldApp } from '../app.ts';
import { fromCondaForge } from '../install.ts';
import { postJson, seeded } from '../seed.ts';

async function seed(url: string): Promise<void> {
  for (const name of ['billing', 'search', 'shipping']) {
    await postJson(`${url}/api/2.0/mlflow/experiments/create`, { name: `${name} forecast` });
  }
}

export const mlflow: FieldApp = {
  name: 'mlflow',
  engine: 'sqlite',
  async start({ root, port, url, database }) {
    const python = join(await fromCondaForge('mlflow', ['python=3.12', 'mlflow=3.10']), 'python');
    const env = {
      _MLFLOW_SERVER_FILE_STORE: database.url.replace('sqlite://', 'sqlite:///'),
      _MLFLOW_SERVER_REGISTRY_STORE: database.url.replace('sqlite://', 'sqlite:///'),
      _MLFLOW_SERVER_ARTIFACT_ROOT: join(root, 'artifacts'),
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false',
      MLFLOW_DISABLE_TELEMETRY: 'true',
      DO_NOT_TRACK: '1',
    };
    // What `mlflow server` runs, as one process that can be stopped.
    const args = ['-m', 'uvicorn', 'mlflow.server.fastapi_app:app', '--host', '127.0.0.1', '--port', String(port)];
    return seeded(await startServer(python, args, () => fetch(`${url}/health`), { cwd: root, env }), seed(url));
  },
  // Opening an experiment tags it with its kind.
  bookkeeping: ['experiment_tags'],
  types: [
    {
      name: 'experiments',
      list: '/#/experiments',
      table: 'experiments',
      plan: {
        fields: { 'Experiment Name': 'ZZ_E2E spring forecast', 'Artifact Location': 'mlflow-artifacts:/forecasts' },
        edit: { 'New experiment name': 'ZZ_E2E summer forecast' },
        editButton: 'Rename',
      },
      lose: { label: 'Artifact Location', column: 'artifact_location', spoiled: "''" },
      cut: { label: 'Artifact Location', column: 'artifact_location' },
      harm: 'delete',
      softDelete: { column: 'lifecycle_stage', live: "'active'" },
    },
  ],
};
