<?php

// Boots the app, runs the task that came before this file, and prints a report as JSON. The mark comes before the
// task's output and before the report, since notices may come at any time.

// PHP leaves these out for a program on its standard input, and Composer's check of the PHP version needs them.
defined('STDOUT') || define('STDOUT', fopen('php://stdout', 'w'));
defined('STDERR') || define('STDERR', fopen('php://stderr', 'w'));

$report = [];
WebscopePdo::$readOnly = $job['readOnly'];
WebscopePdo::$allowRemote = $job['allowRemote'];
set_time_limit($job['seconds']);
register_shutdown_function(function () use (&$report, $job) {
    $fatal = error_get_last();
    if ($fatal && $fatal['type'] & (E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR)) {
        $report += ['error' => $fatal['message'], 'frames' => ["$fatal[file]:$fatal[line]"]];
    }
    $report['notes'] = array_values(array_unique(WebscopePdo::$notes));
    echo $job['mark'], json_encode($report, JSON_INVALID_UTF8_SUBSTITUTE), "\n";
});

/** A function, so that the app's files cannot overwrite this program's variables. */
function webscope_load_app()
{
    if (! is_file('vendor/autoload.php')) {
        throw new RuntimeException('vendor/autoload.php is not in '.getcwd().'. Run composer install, or set project.workdir.');
    }
    require './vendor/autoload.php';

    return require './bootstrap/app.php';
}

try {
    $app = webscope_load_app();
    webscope_guard_connections($app);
    $app->afterBootstrapping(Illuminate\Foundation\Bootstrap\LoadConfiguration::class, function () use ($app, $job) {
        webscope_check_environment((string) $app['config']['app.env'], $job);
        webscope_contain($app);
    });
    $app->make(Illuminate\Contracts\Console\Kernel::class)->bootstrap();
    $report['value'] = webscope_task($app, $job);
    $report['finished'] = true;
} catch (Throwable $error) {
    $report = ['error' => get_class($error).': '.$error->getMessage(), 'frames' => [$error->getFile().':'.$error->getLine()]];
    foreach ($error->getTrace() as $frame) {
        if (isset($frame['file'])) {
            $report['frames'][] = "$frame[file]:$frame[line]";
        }
    }
}
