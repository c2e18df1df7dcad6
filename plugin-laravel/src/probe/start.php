<?php

namespace Webscope\Probe;

use Illuminate\Foundation\Bootstrap\LoadConfiguration;
use Throwable;

(static function (string $folder): void {
    $classes = array_map(fn ($class) => __DIR__."/$class.php", ['Components', 'Listeners', 'Places', 'Recording']);
    // Laravel does not handle errors yet, so PHP would print its warning into the reply.
    foreach (["$folder/token.sha256", __DIR__.'/production.txt', ...$classes] as $file) {
        if (! is_readable($file)) {
            return;
        }
    }
    $isOurs = hash_equals(file_get_contents("$folder/token.sha256"), hash('sha256', $_SERVER['HTTP_X_WEBSCOPE_TOKEN']));
    if (! $isOurs || ! preg_match('/^00-([\da-f]{32})-([\da-f]{16})-/', $_SERVER['HTTP_TRACEPARENT'] ?? '', $ids)) {
        return;
    }

    // The environment is known only once the configuration is loaded.
    app()->afterBootstrapping(LoadConfiguration::class, static function ($app) use ($folder, $ids, $classes): void {
        try {
            if (preg_match('~'.file_get_contents(__DIR__.'/production.txt').'~i', $app->environment()) !== 0) {
                return;
            }
            foreach ($classes as $class) {
                require_once $class;
            }
            $places = new Places(dirname($folder), (string) $app['config']['view.compiled']);
            (new Listeners($app, new Recording("$folder/traces", $ids[1], $ids[2], $places), $places))->attach();
        } catch (Throwable) {
            // A broken probe must not fail the request.
        }
    });
})(dirname(__DIR__));
