<?php

// Puts every connection that Laravel opens inside one transaction, which ends with the process.
// The app's own transactions become savepoints.

final class WebscopePdo extends PDO
{
    public static $readOnly = false;
    public static $allowRemote = false;
    public static $notes = [];
    private $driver;
    private $depth = 0;
    private $withoutTransactions = [];

    public function hold()
    {
        $driver = $this->getAttribute(PDO::ATTR_DRIVER_NAME);
        $openings = [
            'pgsql' => ['SET default_transaction_read_only = on', 'BEGIN READ '.(self::$readOnly ? 'ONLY' : 'WRITE')],
            // Inside an XA transaction the server refuses the statements that would commit implicitly.
            'mysql' => ['SET SESSION TRANSACTION READ '.(self::$readOnly ? 'ONLY' : 'WRITE'), "XA START '".uniqid('', true)."'"],
            'sqlite' => ['PRAGMA query_only = '.(int) self::$readOnly, 'BEGIN'],
        ];
        if (! isset($openings[$driver])) {
            throw new RuntimeException("tinker cannot undo changes on $driver.");
        }
        if ($driver === 'mysql' && ! self::$readOnly) {
            $this->withoutTransactions = parent::query("SELECT table_name FROM information_schema.tables JOIN information_schema.engines USING (engine)
                WHERE table_schema = DATABASE() AND transactions = 'NO'")->fetchAll(PDO::FETCH_COLUMN);
        }
        foreach ($openings[$driver] as $statement) {
            parent::exec($statement);
        }
        $this->driver = $driver;

        return $this;
    }

    private function check($statement)
    {
        if ($this->driver === null) {
            return;
        }
        $code = preg_replace('~\'[^\']*\'|"[^"]*"|(\$\w*\$).*?\1|--[^\n]*|/\*.*?\*/~s', ' ', $statement) ?? $statement;
        $ending = '~(^|;)\s*(commit|end|abort|begin|start\s+transaction|prepare\s+transaction|xa|rollback(?!\s+(\w+\s+)?to\b))\b~i';
        if (preg_match($ending, $code, $match)) {
            throw new RuntimeException('tinker never commits, and refuses '.strtoupper($match[2]).'. DB::transaction() works.');
        }
        foreach (preg_match('~\b(insert|replace|delete|load|(?<!for )update)\b(?!\s*\()~i', $code) ? $this->withoutTransactions : [] as $table) {
            if (preg_match('~\b'.preg_quote($table, '~').'\b~i', $code)) {
                throw new RuntimeException("tinker could not undo it, and refuses a write that names $table: its engine has no transactions.");
            }
        }
        if ($this->driver === 'sqlite') {
            // A conflict clause or a trigger may have rolled the transaction back. Otherwise this fails.
            try {
                parent::exec('BEGIN');
            } catch (PDOException $stillOpen) {
            }
        }
    }

    #[\ReturnTypeWillChange]
    public function exec($statement)
    {
        // This is how Laravel starts a SQLite transaction on PHP 8.4.
        if (preg_match('~^BEGIN \w+ TRANSACTION$~i', $statement)) {
            return (int) $this->beginTransaction();
        }
        $this->check($statement);

        return parent::exec($statement);
    }

    #[\ReturnTypeWillChange]
    public function prepare($statement, $options = [])
    {
        $this->check($statement);

        return parent::prepare($statement, $options);
    }

    #[\ReturnTypeWillChange]
    public function query(...$arguments)
    {
        $this->check($arguments[0]);

        return parent::query(...$arguments);
    }

    public function beginTransaction(): bool
    {
        return $this->exec('SAVEPOINT webscope_'.++$this->depth) !== false;
    }

    public function commit(): bool
    {
        return $this->depth === 0 || parent::exec('RELEASE SAVEPOINT webscope_'.$this->depth--) !== false;
    }

    public function rollBack(): bool
    {
        return $this->depth === 0 || parent::exec('ROLLBACK TO SAVEPOINT webscope_'.$this->depth--) !== false;
    }

    public function inTransaction(): bool
    {
        return $this->depth > 0;
    }
}

trait WebscopeConnector
{
    public function connect(array $config)
    {
        $host = empty($config['unix_socket']) && $config['driver'] !== 'sqlite' ? ($config['host'] ?? '') : '';
        $isHere = preg_match('~^(|/.*|([\w-]+\.)*localhost|127(\.\d+){3}|\[?::1\]?|0\.0\.0\.0)(:\d+)?$~i', $host);
        // Only inside a container is a bare name sure to be a neighbour.
        $isNeighbour = preg_match('~^([a-z_][\w-]*|host\.docker\.internal)(:\d+)?$~i', $host)
            && (is_file('/.dockerenv') || is_file('/run/.containerenv'));
        if (! $isHere && ! $isNeighbour && ! WebscopePdo::$allowRemote) {
            throw new RuntimeException("The database was not opened: $host is not this machine. A person can set project.allow_remote to true.");
        }

        return parent::connect($config)->hold();
    }

    protected function createPdoConnection($dsn, $username, $password, $options)
    {
        return new WebscopePdo($dsn, $username, $password, [PDO::ATTR_PERSISTENT => false] + $options);
    }
}

function webscope_guard_connections($app)
{
    $connectors = [
        'sqlite' => new class extends Illuminate\Database\Connectors\SQLiteConnector { use WebscopeConnector; },
        'pgsql' => new class extends Illuminate\Database\Connectors\PostgresConnector { use WebscopeConnector; },
        'mysql' => new class extends Illuminate\Database\Connectors\MySqlConnector { use WebscopeConnector; },
        'sqlsrv' => new class extends Illuminate\Database\Connectors\SqlServerConnector { use WebscopeConnector; },
    ];
    if (class_exists('Illuminate\Database\Connectors\MariaDbConnector')) {
        $connectors['mariadb'] = new class extends Illuminate\Database\Connectors\MariaDbConnector { use WebscopeConnector; };
    }
    foreach ($connectors as $driver => $connector) {
        $app->instance("db.connector.$driver", $connector);
    }
}
