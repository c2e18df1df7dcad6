<?php

// The routes that `artisan route:list` shows, and the files that `artisan migrate` looks at.

function webscope_check_environment($name, $job)
{
    if (preg_match("~$job[production]~i", $name)) {
        throw new RuntimeException("APP_ENV is \"$name\"");
    }
}

function webscope_task($app)
{
    $routes = array_map(function ($route) use ($app) {
        return [
            'methods' => $route->methods(),
            'uri' => $route->uri(),
            'name' => $route->getName(),
            'domain' => $route->getDomain(),
            'action' => $route->getActionName(),
            'middleware' => webscope_middleware($route),
            'wheres' => (object) $route->wheres,
            'isFallback' => $route->isFallback,
        ] + webscope_handler_place($app, $route->getAction('uses'));
    }, $app['router']->getRoutes()->getRoutes());

    $migrator = $app['migrator'];
    $files = $migrator->getMigrationFiles(array_merge($migrator->paths(), [$app->databasePath('migrations')]));
    $ledger = $app['config']['database.migrations'];

    return [
        'routes' => array_values($routes),
        'migrations' => array_map(function ($file) use ($app) {
            return webscope_relative($app, $file);
        }, array_values($files)),
        'ledger' => is_array($ledger) ? $ledger['table'] : $ledger,
    ];
}

function webscope_middleware($route)
{
    $excluded = method_exists($route, 'excludedMiddleware') ? $route->excludedMiddleware() : [];
    try {
        $all = $route->gatherMiddleware();
    } catch (Throwable $controllerIsBroken) {
        $all = array_merge($route->middleware(), ['(computed)']);
    }

    return array_values(array_diff(array_filter($all, 'is_string'), $excluded));
}

function webscope_handler_place($app, $uses)
{
    try {
        if ($uses instanceof Closure) {
            $code = new ReflectionFunction($uses);
        } else {
            [$class, $method] = explode('@', $uses) + [1 => '__invoke'];
            $code = new ReflectionClass($class);
            $own = $code->hasMethod($method) ? $code->getMethod($method) : null;
            // A project's class says more than the method that it inherits from a package.
            if ($own && ($own->getFileName() === $code->getFileName() || strpos(webscope_relative($app, $own->getFileName()), 'vendor/') !== 0)) {
                $code = $own;
            }
        }

        return ['file' => webscope_relative($app, $code->getFileName()), 'line' => $code->getStartLine()];
    } catch (Throwable $missing) {
        return [];
    }
}

/** From the app's folder, which a container or a linked vendor folder puts elsewhere. */
function webscope_relative($app, $file)
{
    $path = strtr(realpath($file) ?: $file, '\\', '/');
    $base = strtr(realpath($app->basePath()), '\\', '/').'/';

    return strpos($path, $base) === 0 ? substr($path, strlen($base)) : preg_replace('~^.*?/(?=vendor/)~', '', $path);
}
