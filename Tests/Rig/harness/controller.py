"""Virtual Bluetooth controllers. Each subclass fills a gap in Bumble's, and says which."""

import asyncio
import dataclasses

from bumble import hci, ll
from bumble.controller import Controller, LegacyAdvertiser
from bumble.link import LocalLink

Report = hci.HCI_LE_Advertising_Report_Event
LEGACY_FEATURES = hci.LeFeatureMask.LE_ENCRYPTION | hci.LeFeatureMask.PERIPHERAL_INITIATED_FEATURE_EXCHANGE


class Link(LocalLink):
    """Bumble labels LE data with the sender's random address even on a connection made from its public one."""

    def send_acl_data(self, sender_controller, destination_address, transport, data):
        connection = sender_controller.le_connections.get(destination_address)
        if connection and (receiver := self.find_le_controller(destination_address)):
            asyncio.get_running_loop().call_soon(receiver.on_link_acl_data, connection.self_address, transport, data)


@dataclasses.dataclass
class Advertisement(ll.AdvInd):
    kind: int = Report.EventType.ADV_IND
    scan_response: bytes = b""


class Advertiser(LegacyAdvertiser):
    """Bumble sends only connectable advertisements, and never the scan response. It also misreads the interval."""

    def send_advertising_data(self):
        if self.enabled:
            self.controller.send_advertising_pdu(
                Advertisement(self.address, self.advertising_data, self.advertising_type, self.scan_response_data)
            )

    def _on_timer_fired(self):
        self.send_advertising_data()
        self.timer_handle = asyncio.get_running_loop().call_later(self.interval, self._on_timer_fired)

    @property
    def interval(self) -> float:
        """In seconds: the longest that the host allows."""
        return self.advertising_interval_max * 0.000625


class LegacyController(Controller):
    """A Bluetooth 4.2 controller: one advertiser, so the kernel rotates advertisements itself."""

    hci_version = lmp_version = hci.HCI_VERSION_BLUETOOTH_CORE_4_2
    le_features = LEGACY_FEATURES
    refuses_advertising = False
    advertises_while_connected = True

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.le_legacy_advertiser = Advertiser(self)

    def on_advertising_pdu(self, pdu):
        address = pdu.advertiser_address
        if self.le_scan_enable:
            reports = [(pdu.kind, pdu.data)]
            if pdu.kind != Report.EventType.ADV_NONCONN_IND:
                reports.append((Report.EventType.SCAN_RSP, pdu.scan_response))
            for kind, data in reports:
                self.send_hci_packet(
                    Report(
                        [
                            Report.Report(
                                event_type=kind, address_type=address.address_type, address=address, data=data, rssi=-50
                            )
                        ]
                    )
                )
        pending = self.pending_le_connection
        if pending and pending.peer_address == address and pdu.kind == Report.EventType.ADV_IND:
            self.create_le_connection(address)

    def on_hci_le_set_advertising_parameters_command(self, command):
        if self.refuses_advertising:
            return hci.HCI_StatusReturnParameters(hci.HCI_ErrorCode.INVALID_COMMAND_PARAMETERS_ERROR)
        return super().on_hci_le_set_advertising_parameters_command(command)

    def on_hci_le_set_advertising_enable_command(self, command):
        if command.advertising_enable and self.le_connections and not self.advertises_while_connected:
            return hci.HCI_StatusReturnParameters(hci.HCI_ErrorCode.COMMAND_DISALLOWED_ERROR)
        return super().on_hci_le_set_advertising_enable_command(command)

    def on_hci_le_create_connection_cancel_command(self, command):
        """Bumble acknowledges the cancellation but keeps trying to connect."""
        if pending := self.pending_le_connection:
            self.pending_le_connection = None
            asyncio.get_running_loop().call_soon(
                self.send_hci_packet,
                hci.HCI_LE_Connection_Complete_Event(
                    status=hci.HCI_ErrorCode.UNKNOWN_CONNECTION_IDENTIFIER_ERROR,
                    connection_handle=0,
                    role=hci.Role.CENTRAL,
                    peer_address_type=pending.peer_address_type,
                    peer_address=pending.peer_address,
                    connection_interval=0,
                    peripheral_latency=0,
                    supervision_timeout=0,
                    central_clock_accuracy=0,
                ),
            )
        return hci.HCI_StatusReturnParameters(hci.HCI_ErrorCode.SUCCESS)

    def on_hci_reset_command(self, command):
        """Bumble keeps advertising and stays connected through a reset."""
        self.fall_silent()
        return super().on_hci_reset_command(command)

    def fall_silent(self):
        self.le_legacy_advertiser.stop()
        for connection in self.le_connections.values():
            connection.send_ll_control_pdu(ll.TerminateInd(hci.HCI_ErrorCode.CONNECTION_TIMEOUT_ERROR))
        self.le_connections.clear()
