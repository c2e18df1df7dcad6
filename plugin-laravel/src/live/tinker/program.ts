import { CONTAINED_APP } from './contained-app.ts';
import { GUARDED_FILES } from './guarded-files.ts';
import { GUARDED_PDO } from './guarded-pdo.ts';

export const TIME_LIMIT_SECONDS = 55;

/** What the program prints last, as JSON. */
export interface Report {
  /** The file ran to its end, without `exit`. */
  finished?: boolean;
  /** What it returned, as JSON. */
  value?: string;
  error?: string;
  /** `path:line`, innermost first. */
  frames?: string[];
  notes: string[];
}

interface Job {
  code: string;
  readOnly: boolean;
  allowRemote: boolean;
  /** Printed before the file's output and before the report, since notices may come at any time. */
  mark: string;
}

/** A whole PHP program, sent to PHP's standard input so that it also reaches a container. */
export const tinkerProgram = ({ code, readOnly, allowRemote, mark }: Job): string => String.raw`<?php
${GUARDED_PDO}
${CONTAINED_APP}
${GUARDED_FILES}
function webscope_run()
{
    return eval(base64_decode('${Buffer.from(code).toString('base64')}'));
}

$report = [];
WebscopePdo::$readOnly = ${readOnly};
WebscopePdo::$allowRemote = ${allowRemote};
set_time_limit(${TIME_LIMIT_SECONDS});
register_shutdown_function(function () use (&$report) {
    $fatal = error_get_last();
    if ($fatal && $fatal['type'] & (E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR)) {
        $report += ['error' => $fatal['message'], 'frames' => ["$fatal[file]:$fatal[line]"]];
    }
    $report['notes'] = array_values(array_unique(WebscopePdo::$notes));
    echo '${mark}', json_encode($report, JSON_INVALID_UTF8_SUBSTITUTE), "\n";
});

try {
    if (! is_file('vendor/autoload.php')) {
        throw new RuntimeException('vendor/autoload.php is not in '.getcwd().'. Run composer install, or set project.workdir.');
    }
    require './vendor/autoload.php';
    $app = require './bootstrap/app.php';
    webscope_guard_connections($app);
    $app->afterBootstrapping(Illuminate\Foundation\Bootstrap\LoadConfiguration::class, function () use ($app) {
        webscope_contain($app);
    });
    $app->make(Illuminate\Contracts\Console\Kernel::class)->bootstrap();

    WebscopeFiles::guard($app);
    echo '${mark}';
    $value = webscope_run();
    if ($value !== null) {
        $report['value'] = json_encode($value, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_INVALID_UTF8_SUBSTITUTE | JSON_PARTIAL_OUTPUT_ON_ERROR);
    }
    $report['finished'] = true;
} catch (Throwable $error) {
    $report = ['error' => get_class($error).': '.$error->getMessage(), 'frames' => [$error->getFile().':'.$error->getLine()]];
    foreach ($error->getTrace() as $frame) {
        if (isset($frame['file'])) {
            $report['frames'][] = "$frame[file]:$frame[line]";
        }
    }
}
`;
