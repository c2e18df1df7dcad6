<?php

// Boots the app under the guards, runs the code of WEBSCOPE_JOB, and prints a report.

function webscope_run()
{
    return eval(base64_decode(WEBSCOPE_JOB['code']));
}

$report = [];
WebscopePdo::$readOnly = WEBSCOPE_JOB['readOnly'];
WebscopePdo::$allowRemote = WEBSCOPE_JOB['allowRemote'];
set_time_limit(WEBSCOPE_JOB['seconds']);
register_shutdown_function(function () use (&$report) {
    $fatal = error_get_last();
    if ($fatal && $fatal['type'] & (E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR)) {
        $report += ['error' => $fatal['message'], 'frames' => ["$fatal[file]:$fatal[line]"]];
    }
    $report['notes'] = array_values(array_unique(WebscopePdo::$notes));
    echo WEBSCOPE_JOB['mark'], json_encode($report, JSON_INVALID_UTF8_SUBSTITUTE), "\n";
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
    echo WEBSCOPE_JOB['mark'];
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
