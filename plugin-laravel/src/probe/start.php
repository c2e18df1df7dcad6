<?php

namespace Webscope\Probe;

use Illuminate\Foundation\Bootstrap\LoadConfiguration;
use Throwable;

(static function (string $folder): void {
    $isOurs = hash_equals(file_get_contents("$folder/token.sha256"), hash('sha256', $_SERVER['HTTP_X_WEBSCOPE_TOKEN']));
    if (! $isOurs || ! preg_match('/^00-([\da-f]{32})-([\da-f]{16})-/', $_SERVER['HTTP_TRACEPARENT'] ?? '', $ids)) {
        return;
    }

    // The environment is known only once the configuration is loaded.
    app()->afterBootstrapping(LoadConfiguration::class, static function ($app) use ($folder, $ids): void {
        try {
            if (! $app->environment('local', 'development', 'dev', 'testing')) {
                return;
            }
            foreach (['Components', 'Listeners', 'Places', 'Recording'] as $class) {
                require_once __DIR__."/$class.php";
            }
            $places = new Places(dirname($folder), (string) $app['config']['view.compiled']);
            (new Listeners($app, new Recording("$folder/traces", $ids[1], $ids[2], $places), $places))->attach();
        } catch (Throwable) {
            // A broken probe must not fail the request.
        }
    });
})(dirname(__DIR__));
