<?php

// For development. "webscope probe --remove" deletes this file.
if (isset($_SERVER['HTTP_X_WEBSCOPE_TOKEN']) && is_readable(__DIR__.'/../.webscope-probe/laravel/start.php')) {
    try {
        require __DIR__.'/../.webscope-probe/laravel/start.php';
    } catch (Throwable $ignored) {
        // A broken probe must not fail the request, on any version of PHP.
    }
}

return [];
